// Text that the server does not have yet, kept in this browser. Each tab has its own entry, sealed
// with a key that only its user is given, so the next person at this browser cannot read it.
// The cipher is a library's since the browser's own is missing on plain HTTP.
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { bytesToHex, bytesToUtf8, hexToBytes, managedNonce, randomBytes, utf8ToBytes } from "@noble/ciphers/utils.js";

export class BrowserCopy {
  constructor(userId, slug, key) {
    this.prefix = `draft:${userId}:${slug}:`;
    this.name = this.prefix + bytesToHex(randomBytes(8));
    this.cipher = () => managedNonce(xchacha20poly1305)(hexToBytes(key));
  }

  /** False where storage is full or blocked. */
  write(value) {
    const sealed = this.cipher().encrypt(utf8ToBytes(JSON.stringify({ ...value, writtenAt: Date.now() })));
    return Boolean(attempt(() => (localStorage.setItem(this.name, bytesToHex(sealed)), true)));
  }

  remove(name = this.name) {
    attempt(() => localStorage.removeItem(name));
  }

  /** What other tabs, open or closed, have not saved. Newest first. */
  leftBehind() {
    const open = (name) => JSON.parse(bytesToUtf8(this.cipher().decrypt(hexToBytes(localStorage.getItem(name)))));
    return (attempt(() => Object.keys(localStorage)) ?? [])
      .filter((name) => name.startsWith(this.prefix))
      .flatMap((name) => attempt(() => ({ ...open(name), name })) ?? [])
      .sort((first, second) => second.writtenAt - first.writtenAt);
  }
}

// Storage throws in a frame with cookies blocked; an entry from another installation will not open.
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
