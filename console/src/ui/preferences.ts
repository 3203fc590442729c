import { Store } from "./store";

function remembered(name: string, byDefault: string): Store<string> {
  const key = `sluice.${name}`;
  const store = new Store(localStorage.getItem(key) ?? byDefault);
  store.subscribe(() => {
    localStorage.setItem(key, store.get());
  });
  return store;
}

export const theme = remembered("theme", matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

/** Who is recorded as making changes, and shown to other editors. */
export const author = remembered("author", `Guest ${Math.floor(1000 + Math.random() * 9000)}`);
author.set(author.get());
