/** The token in what was pasted, which may have come with quotes, a header's "Bearer" or a variable's name. */
export function tokenIn(pasted: string): string {
  const token = /^(?:.*(?:Bearer\s|=))?[\s"'`“”‘’]*([\w-]+)[\s"'`“”‘’,;]*$/i.exec(pasted.trim())?.[1];
  if (token === undefined)
    throw new Error("That is not a token. One begins with sluice_, and has only letters, digits, - and _.");
  return token;
}
