import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { hasCode } from "../api/errors";
import logo from "../logo.svg";
import { Failure } from "../ui/States";

/** The token goes to the server once, and comes back in a cookie that no script can read. */
export function SignIn() {
  const [token, setToken] = useState("");
  const signingIn = useMutation({
    async mutationFn() {
      try {
        await api.post("/session", { token: token.trim() });
      } catch (cause) {
        throw hasCode(cause, "unauthorized") ? new Error("This server does not know that token.", { cause }) : cause;
      }
    },
    meta: { showsFailure: true },
  });
  return (
    <main>
      <title>Sign in · Sluice</title>
      <form
        className="panel sign-in"
        onSubmit={(event) => {
          event.preventDefault();
          signingIn.mutate();
        }}
      >
        <h1 className="brand">
          <img src={logo} alt="" /> Sign in to Sluice
        </h1>
        <label className="field">
          <span className="label">Token</span>
          <input
            type="password"
            required
            autoFocus
            pattern="\s*[\w\-]+\s*"
            value={token}
            onChange={({ target }) => setToken(target.value)}
          />
        </label>
        <p className="hint">
          An admin makes one with <code>sluice token create</code>. Unsaved edits are kept meanwhile.
        </p>
        {signingIn.error && <Failure error={signingIn.error} />}
        <button className="primary" disabled={signingIn.isPending}>
          Sign in
        </button>
      </form>
    </main>
  );
}
