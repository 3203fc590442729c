import { useEffect, type ReactNode } from "react";
import { useLocation } from "react-router";
import { Store, useStore } from "./store";

const shown = new Store<ReactNode>(null);

export function detach(dialog: (close: () => void) => ReactNode): void {
  // An action may end after its dialog was closed, and must not close the next one.
  const element: ReactNode = dialog(() => shown.get() === element && shown.set(null));
  shown.set(element);
}

/** Shows the dialog that no view owns, until its user goes elsewhere. */
export function DetachedDialog() {
  const { pathname } = useLocation();
  useEffect(() => () => shown.set(null), [pathname]);
  return useStore(shown);
}
