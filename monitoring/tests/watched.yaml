# What the server's and the starter's tests run, so that their scrapes have a value of each metric that is watched.
key: watched
start: pause
steps:
  pause: { type: timer, after: 1ms, next: work }
  work: { type: external, topic: watched, retry: { attempts: 1 }, next: done }
  done: { type: end }
