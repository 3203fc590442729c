import { useEffect, useState } from "react";
import { api } from "../api/client";
import { hasCode } from "../api/errors";
import { Notice } from "../ui/Notice";
import { Failure } from "../ui/States";
import { useAction } from "../ui/useAction";
import { goToProvider, HAS_PROVIDER, SIGN_IN_FAILURE } from "./provider";
import { forgetAnswers } from "./signOut";
import { tokenIn } from "./token";
import logo from "../logo.svg";

/** The token goes to the server once, and comes back in a cookie that no script can read. */
export function SignIn() {
  const [token, setToken] = useState("");
  useEffect(forgetAnswers, []);
  const signingIn = useAction(
    async () => {
      try {
        await api.post("/session", { token: tokenIn(token) });
      } catch (cause) {
        throw hasCode(cause, "unauthorized") ? new Error("This server does not know that token.", { cause }) : cause;
      }
    },
    { showsFailure: true },
  );
  return (
    <main>
      <title>Sign in · Sluice</title>
      <form
        className="panel sign-in"
        onSubmit={(event) => {
          event.preventDefault();
          signingIn.start();
        }}
      >
        <h1 className="brand">
          <img src={logo} alt="" /> Sign in to Sluice
        </h1>
        {HAS_PROVIDER && (
          <>
            {SIGN_IN_FAILURE && <Notice tone="bad">{SIGN_IN_FAILURE}</Notice>}
            <button type="button" className="primary" autoFocus onClick={goToProvider}>
              Sign in with your work account
            </button>
          </>
        )}
        <details className="with-token" open={!HAS_PROVIDER}>
          <summary hidden={!HAS_PROVIDER}>Use a token instead</summary>
          <div className="fields">
            <label className="field">
              <span className="label">Token</span>
              <input
                type="password"
                required
                autoFocus={!HAS_PROVIDER}
                value={token}
                onChange={({ target }) => setToken(target.value)}
              />
            </label>
            <p className="hint">
              An admin makes one with <code>sluice token create</code>.
            </p>
            {signingIn.error && <Failure error={signingIn.error} />}
            <button className={HAS_PROVIDER ? undefined : "primary"} aria-disabled={signingIn.isPending}>
              Sign in
            </button>
          </div>
        </details>
      </form>
    </main>
  );
}
