// Signing in at the identity provider leaves the page, and comes back to the console's first one.
import { ROOT_PATH } from "./root";

const RETURN_TO = "sluice.returnTo";

const FAILURES = new Map([
  ["failed", "The sign-in did not succeed. Try again, and tell an admin if it fails again."],
  ["unavailable", "The sign-in service cannot be reached. Try again in a while."],
]);

export const HAS_PROVIDER = document.querySelector("meta[name=sluice-provider]") !== null;

export const SIGN_IN_FAILURE = FAILURES.get(new URLSearchParams(location.search).get("signIn") ?? "");

export function goToProvider(): void {
  sessionStorage.setItem(RETURN_TO, location.href);
  location.assign(`${ROOT_PATH}/sign-in`);
}

/** Before the router reads the address. */
export function returnFromProvider(): void {
  const address = sessionStorage.getItem(RETURN_TO) ?? (SIGN_IN_FAILURE && `${ROOT_PATH}/`);
  sessionStorage.removeItem(RETURN_TO);
  if (address) history.replaceState(null, "", address);
}
