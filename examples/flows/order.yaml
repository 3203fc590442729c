# An order that ends paid and shipped, or with nothing charged or reserved. examples/order/README.md runs it.
# Each undo sends the idempotency key of what it takes back, so it also voids a call whose answer never came.
key: order
name: Order
uniqueBusinessKey: true
calendar: { days: [mon, tue, wed, thu, fri], hours: "09:00-17:00" }
start: fulfil
steps:
  fulfil:
    type: scope
    name: Fulfil the order
    start: reserve-all
    steps:
      reserve-all:
        type: scope
        name: Reserve each parcel
        forEach: = parcels
        as: parcel
        start: reserve
        steps:
          reserve:
            type: external
            topic: reserve
            input: { parcel: = parcel }
            retry: { attempts: 4, delay: 250ms }
            undo: release
            next: reserved
          reserved: { type: end }
          release:
            type: external
            topic: release
            input: { key: = undoing.idempotencyKey }
            retry: { attempts: 100, delay: 250ms, maxDelay: 10m }
        next: size
      size:
        type: choice
        cases:
          - { name: Over 1000, when: = total > 1000, next: approve }
        default: charge
      approve:
        type: external
        name: Approve the order
        description: This order is above the limit.
        input: { total: = total, parcels: = parcels }
        due: 1 working day
        form:
          type: object
          required: [approved]
          properties:
            approved: { type: boolean, title: Approve it? }
            reason: { type: string, title: Reason, maxLength: 500 }
        next: verdict
      verdict:
        type: choice
        cases:
          - { name: Approved, when: = approved = true, next: charge }
        default: rejected
      rejected: { type: end, error: rejected }
      charge:
        type: external
        topic: charge
        input: { amount: = total }
        retry: { attempts: 4, delay: 250ms }
        result: payment
        undo: refund
        next: ship-all
      refund:
        type: external
        topic: refund
        input: { key: = undoing.idempotencyKey }
        retry: { attempts: 100, delay: 250ms, maxDelay: 10m }
      ship-all:
        type: scope
        name: Ship each parcel
        forEach: = parcels
        as: parcel
        start: ship
        steps:
          ship:
            type: external
            topic: ship
            input: { parcel: = parcel }
            retry: { attempts: 4, delay: 250ms }
            undo: recall
            next: shipped
          shipped: { type: end }
          recall:
            type: external
            topic: recall
            input: { key: = undoing.idempotencyKey }
            retry: { attempts: 100, delay: 250ms, maxDelay: 10m }
        next: fulfilled
      fulfilled: { type: end }
    next: done
    catch:
      withdrawn: { event: order.cancelled, next: take-back }
      late: { after: 2 working days, next: take-back }
      refused: { error: "*", result: problem, next: take-back }
      broken: { failed: true, result: problem, next: take-back }
  take-back: { type: undo, of: fulfil, next: abandoned }
  done: { type: end }
  abandoned: { type: end, error: abandoned }
