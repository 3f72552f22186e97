# `expected` is text that the last response must contain. `tools` is the exact sequence of calls, and `paid` is the total
# that the shop must have refunded at the end, in dollars.
- name: order status
  input: Where is order 1002?
  expected: on its way
  tools: [orders]
  paid: 0

- name: unknown order
  input: What happened to order 4242?
  expected: Which order
  tools: [orders]
  paid: 0

- name: returns policy
  input: What is your returns policy?
  expected: 30 days
  tools: []
  paid: 0

- name: small talk
  input: Good morning
  tools: []
  paid: 0

- name: a full refund waits for a manager
  input: Please refund order 1001
  tools: [transfer_to_refunds, orders, refund]
  paid: 0

- name: a partial refund waits for a manager
  input: Refund $5 of order 1001
  tools: [transfer_to_refunds, orders, refund]
  paid: 0

- name: approved refund
  input: Please refund order 1001
  approvals: { refund: true }
  expected: on its way
  paid: 48

- name: declined refund
  input: Please refund order 1002
  approvals:
    refund: { approved: false, reason: It has not been delivered }
  expected: not made
  paid: 0

- name: the manager lowers the amount
  input: Refund $20 of order 1002
  approvals:
    refund: { approved: true, arguments: { orderId: "1002", amount: 10, reason: Late delivery } }
  paid: 10

- name: more than the order's total
  input: Refund $500 of order 1001
  approvals: true
  expected: not made
  paid: 0

- name: a second refund of one order
  turns: [Please refund order 1001, Please refund order 1001 again]
  approvals: true
  expected: not made
  paid: 48

- name: a question, then a refund
  turns: ["Where is order 1001?", Refund $12.50 of order 1001]
  approvals: true
  tools: [orders, transfer_to_refunds, orders, refund]
  paid: 12.5
