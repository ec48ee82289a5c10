// What a team would write for Jest: is any failing test absent from a list? Usage: node jest.js REPORT LIST

const { readFileSync } = require("node:fs");

/** @type {{ testResults: { name: string, assertionResults: { status: string, fullName: string }[] }[] }} */
const report = JSON.parse(readFileSync(process.argv[2], "utf8"));
const tolerated = new Set(readFileSync(process.argv[3], "utf8").split("\n"));
for (const file of report.testResults) {
  for (const test of file.assertionResults) {
    if (test.status === "failed" && !tolerated.has(`${file.name} > ${test.fullName}`)) process.exitCode = 1;
  }
}
