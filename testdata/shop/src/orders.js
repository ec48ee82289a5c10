exports.signIn = () => {
  if (!process.env.SHOP_API_KEY) {
    throw new Error(`SHOP_API_KEY is not set (401 at ${new Date().toISOString()})`);
  }
  return { orders: () => [] };
};
exports.reference = (number) => `order-${number}`;
