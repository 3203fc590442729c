key: order
start: reserve
steps:
  reserve: { type: task, handler: reserve, next: await-payment }
  await-payment:
    type: receive
    event: order.paid
    next: paid
    catch:
      unpaid: { after: 5d, next: release }
  release: { type: task, handler: release, next: lapsed }
  paid: { type: end }
  lapsed: { type: end }
