/**
 * The first click of a double click may open a dialog, close one or remove a row. This keeps the second from pressing
 * whatever has come under the pointer. It gives the function that ends that.
 */
export function ignoreStrayClicks(): () => void {
  let first: Element | null = null;
  function check(event: UIEvent) {
    const control = event.target instanceof Element ? event.target.closest("button, a") : null;
    if (event.detail <= 1) {
      first = control;
    } else if (control && control !== first) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  addEventListener("click", check, true);
  return () => removeEventListener("click", check, true);
}
