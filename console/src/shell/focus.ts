/**
 * When the element that has the focus is removed, gives the focus to the row that follows it, or to the nearest thing
 * around it. It gives the function that ends that.
 */
export function keepFocus(): () => void {
  let heirs: Element[] = [];
  function remember({ target }: FocusEvent) {
    if (!(target instanceof Element) || target.closest("dialog")) return;
    heirs = [];
    for (let outer: Element | null = target; outer && outer !== document.body; outer = outer.parentElement) {
      heirs.push(outer);
      if (outer.matches("tr, li") && outer.nextElementSibling) heirs.push(outer.nextElementSibling);
    }
  }
  const removals = new MutationObserver(() => {
    if (document.activeElement !== document.body || heirs[0]?.isConnected !== false) return;
    const heir = heirs.find(({ isConnected }) => isConnected);
    if (!(heir instanceof HTMLElement)) return;
    if (!heir.hasAttribute("tabindex")) {
      heir.tabIndex = -1;
      heir.addEventListener("blur", () => heir.removeAttribute("tabindex"), { once: true });
    }
    heir.focus({ preventScroll: true });
  });
  addEventListener("focusin", remember);
  removals.observe(document.body, { childList: true, subtree: true });
  return () => {
    removeEventListener("focusin", remember);
    removals.disconnect();
  };
}
