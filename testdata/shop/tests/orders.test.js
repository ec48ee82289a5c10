const { signIn, reference } = require("../src/orders");

describe("orders", () => {
  test("signs in", () => {
    expect(signIn()).toBeDefined();
  });

  test("lists past orders", () => {
    expect(signIn().orders()).toEqual([]);
  });

  test("formats a reference", () => {
    expect(reference(7)).toBe("order-7");
  });
});
