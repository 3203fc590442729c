/** For a start or an event, so that trying again after a lost answer does not make two. */
export function freshId(): string {
  // crypto.randomUUID exists only on HTTPS and localhost.
  const random = crypto.getRandomValues(new Uint32Array(2));
  return [Date.now(), ...random].map((part) => part.toString(36).padStart(7, "0")).join("");
}
