import { exportJWK, generateKeyPair, SignJWT, type CryptoKey, type JWTPayload } from "jose";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

export const CLIENT = { id: "sluice-console", secret: "a secret for tests, which is long enough" };
export const PROGRAM = { id: "nightly-job", secret: "another secret for tests" };
export const AUDIENCE = "https://sluice.example.org/api";

const GROUPS: Record<string, string[]> = { manager: ["managers"], biller: ["billing"], stranger: [] };

const LIFETIMES = {
  Interaction: 600,
  Session: 600,
  Grant: 600,
  AccessToken: 600,
  RefreshToken: 600,
  ClientCredentials: 600,
};

async function newKey(kid: string) {
  const { privateKey } = await generateKeyPair("RS256", { extractable: true });
  return { kid, privateKey, jwk: { ...(await exportJWK(privateKey)), kid } };
}

/** The certified `oidc-provider` on loopback. Its own pages for development sign in whoever types a name. */
export async function startProvider() {
  let answer: RequestListener = (request) => request.socket.destroy();
  let isDown = true;
  const http = createServer((request, response) => {
    if (isDown) return request.socket.destroy();
    // Whatever its pages name, the browser asks no other host.
    response.setHeader(
      "Content-Security-Policy",
      "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'",
    );
    answer(request, response);
  }).listen(0, "127.0.0.1");
  await once(http, "listening");
  const issuer = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  let key = await newKey("first");
  const state = {
    seconds: 600,
    renews: true,
    banned: [] as string[],
    grants: [] as string[],
    challenges: [] as unknown[],
  };

  function serve(sluice: string) {
    const provider = new Provider(issuer, {
      jwks: { keys: [key.jwk] },
      cookies: { keys: ["a key for tests"] },
      clients: [
        {
          client_id: CLIENT.id,
          client_secret: CLIENT.secret,
          grant_types: ["authorization_code", "refresh_token"],
          redirect_uris: [`${sluice}/sign-in`],
          post_logout_redirect_uris: [`${sluice}/`],
        },
        {
          client_id: PROGRAM.id,
          client_secret: PROGRAM.secret,
          grant_types: ["client_credentials"],
          response_types: [],
        },
      ],
      claims: { openid: ["sub"], profile: ["preferred_username", "groups"] },
      conformIdTokenClaims: false,
      pkce: { required: () => true },
      issueRefreshToken: () => state.renews,
      ttl: { IdToken: () => state.seconds, ...LIFETIMES },
      findAccount: (_, id) =>
        state.banned.includes(id)
          ? undefined
          : { accountId: id, claims: () => ({ sub: `id-of-${id}`, preferred_username: id, groups: GROUPS[id] }) },
      features: {
        clientCredentials: { enabled: true },
        resourceIndicators: {
          enabled: true,
          getResourceServerInfo: (_, audience) => ({ audience, scope: "work", accessTokenFormat: "jwt" }),
        },
      },
    });
    provider.use(async (exchange, next) => {
      await next();
      if (typeof exchange.body === "string") exchange.body = exchange.body.replace(/@import url\(.*?\);/g, "");
    });
    provider.on("grant.success", ({ oidc }) => state.grants.push(String(oidc.params?.grant_type)));
    provider.on("authorization.accepted", ({ oidc }) => state.challenges.push(oidc.params?.code_challenge_method));
    const callback = provider.callback();
    answer = (request, response) => void callback(request, response);
    isDown = false;
  }

  return {
    issuer,
    state,
    serve,
    setDown: (down: boolean) => (isDown = down),
    /** The old key is withdrawn. */
    async rotateKey(sluice: string) {
      key = await newKey(`${key.kid}+`);
      serve(sluice);
    },
    async accessToken(resource: string): Promise<string> {
      const granted = await fetch(`${issuer}/token`, {
        method: "POST",
        headers: { Authorization: `Basic ${btoa(`${PROGRAM.id}:${encodeURIComponent(PROGRAM.secret)}`)}` },
        body: new URLSearchParams({ grant_type: "client_credentials", scope: "work", resource }),
      });
      return (await granted.json()).access_token;
    },
    /** A token that the provider would not issue, signed with its key unless another is given. */
    signed: (claims: JWTPayload, privateKey: CryptoKey = key.privateKey) =>
      new SignJWT(claims).setProtectedHeader({ alg: "RS256", kid: key.kid }).sign(privateKey),
    strangersKey: async () => (await newKey("")).privateKey,
    stop() {
      http.close();
      http.closeAllConnections();
    },
  };
}
