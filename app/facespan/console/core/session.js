// The key, which lasts as long as the tab, and what it may do.

import { refresh } from "./navigation.js";

const STORAGE_NAME = "facespan.key";

/** `holder` is the answer of /v1/whoami. `rejected` says that the server refused the last key. */
export const session = { holder: null, rejected: false };

export function currentKey() {
  return sessionStorage.getItem(STORAGE_NAME);
}

export function signIn(key) {
  forget();
  sessionStorage.setItem(STORAGE_NAME, key);
  refresh();
}

export function signOut({ rejected = false } = {}) {
  forget();
  session.rejected = rejected;
  refresh();
}

export function may(scope) {
  return session.holder.scopes.includes(scope);
}

/** Whether the key is limited to some of the galleries. */
export function isLimited() {
  return session.holder.galleries !== null;
}

function forget() {
  sessionStorage.removeItem(STORAGE_NAME);
  Object.assign(session, { holder: null, rejected: false });
}
