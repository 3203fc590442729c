key: greet
start: greet
steps:
  greet: { type: task, handler: greeter, result: greeting, next: done }
  done: { type: end }
