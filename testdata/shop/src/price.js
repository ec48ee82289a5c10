const TAX = 0.1;

exports.withTax = (net) => Math.round(net * (1 + TAX));
exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);
