# A thousand conversations of the last eleven days. `./dev run` has the engine play them on a new store, so that there is
# something to rehearse a change on.
flow: abandoned-conversation
keyPrefix: encounter-
topics: [close-encounter]
stories:
  - { count: 505, hoursAgo: { from: 144, to: 264 }, event: encounter.replied, hoursLater: { from: 1, to: 23 } }
  # These reply when the conversation has been closed.
  - { count: 312, hoursAgo: { from: 144, to: 264 }, event: encounter.replied, hoursLater: { from: 26, to: 119 } }
  - { count: 41, hoursAgo: { from: 144, to: 264 }, event: encounter.replied, hoursLater: { from: 121, to: 143 } }
  - { count: 124, hoursAgo: { from: 144, to: 264 } }
  # These are still waiting.
  - { count: 18, hoursAgo: { from: 0, to: 12 } }
