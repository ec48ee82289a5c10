const { withTax, total } = require("../src/price");

describe("price", () => {
  test("adds tax", () => {
    expect(withTax(100)).toBe(110);
  });

  test("sums a cart", () => {
    expect(total([30, 12])).toBe(42);
  });
});
