/** The shipping fee for an order, in cents. */
export function shippingFee(totalCents) {
  return totalCents > 5000 ? 0 : 495;
}

/** The text that the checkout shows. */
export function shippingLabel(totalCents) {
  return totalCents > 5000 ? 'Free shipping' : 'Standard shipping';
}
