/** The path under which a proxy shows the server, such as `/sluice`, or nothing. */
export const ROOT_PATH = import.meta.env.DEV ? "" : settleAddresses();

/** The page's addresses climb from the view that was opened, so they are made absolute before the view changes. */
function settleAddresses(): string {
  const icon = document.querySelector<HTMLLinkElement>("link[rel=icon]");
  icon?.setAttribute("href", icon.href);
  const root = document.querySelector<HTMLMetaElement>("meta[name=sluice-root]")?.content ?? "/";
  return new URL(root, location.href).pathname.replace(/\/$/, "");
}
