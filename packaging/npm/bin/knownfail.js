#!/usr/bin/env node
// Starts the binary from this platform's package.

const { spawn } = require("node:child_process");

const COULD_NOT_JUDGE = 3;
const binaryPackage = `knownfail-${process.platform}-${process.arch}`;

/**
 * @param {string} message
 * @returns {never}
 */
function giveUp(message) {
  console.error(`knownfail: ${message}`);
  process.exit(COULD_NOT_JUDGE);
}

/** @returns {string} */
function findBinary() {
  try {
    return require.resolve(`${binaryPackage}/knownfail${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return giveUp(`the package ${binaryPackage} is not installed. Install it, or build knownfail with cargo.`);
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
// The binary has children of its own to end, so it must be the one to hear of a signal.
process.on("SIGINT", () => process.platform === "win32" || child.kill("SIGINT"));
process.on("SIGTERM", () => child.kill("SIGTERM"));
child.on("error", (error) => giveUp(`cannot start the binary of ${binaryPackage}: ${error.message}`));
child.on("exit", (code) => process.exit(code ?? COULD_NOT_JUDGE));
