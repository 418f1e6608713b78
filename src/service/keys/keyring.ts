/** Every key derives from a secret by HKDF, with one for each purpose and tenant. */
import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createSecretKey,
  hkdfSync,
  type KeyObject,
  randomBytes,
} from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Settings } from "../../config/environment.ts";
import { readSecrets } from "./secrets.ts";

/** A sealed value is the key's id, the nonce, the tag and the ciphertext. These are where the first three end. */
const [ID_END, NONCE_END, TAG_END] = [8, 20, 36];
const CIPHER = "aes-256-gcm";

const derive = (secret: string, purpose: string, length = 32): Buffer =>
  Buffer.from(hkdfSync("sha256", secret, "camel-runtime", purpose, length));

/** Asking for random bytes costs the same for one nonce as for hundreds. */
const nonces = (function* (): Generator<Buffer, never> {
  const length = NONCE_END - ID_END;
  for (;;) {
    const pool = randomBytes(256 * length);
    for (let start = 0; start < pool.length; start += length) yield pool.subarray(start, start + length);
  }
})();

/** One tenant's keys. `place` says where a value is stored, so that it cannot be opened anywhere else. */
export interface Vault {
  seal(place: string, value: unknown): Buffer;
  /** The same, for a value that is JSON already. */
  sealJson(place: string, json: string): Buffer;
  open<T>(place: string, sealed: Buffer): T;
  /** HMAC-SHA-256 of the value's JSON. A bare hash of a phone number could be reversed by guessing. */
  hash(value: unknown): string;
}

export class Keyring {
  /** Names the current secret without revealing it. */
  readonly currentId: string;
  readonly #secrets: ReadonlyMap<string, string>;
  readonly #vaults = new LRUCache<string, Vault>({ max: 5000, memoMethod: (tenantId) => this.#vaultOf(tenantId) });
  readonly #keys = new LRUCache<string, KeyObject>({ max: 10_000 });

  constructor(secrets: readonly [string, ...string[]]) {
    const idOf = (secret: string): string => derive(secret, "id", ID_END).toString("hex");
    this.currentId = idOf(secrets[0]);
    this.#secrets = new Map(secrets.map((secret) => [idOf(secret), secret]));
  }

  static async from(settings: Settings): Promise<Keyring> {
    return new Keyring(await readSecrets(settings));
  }

  has(keyId: string): boolean {
    return this.#secrets.has(keyId);
  }

  signingKey(keyId: string): KeyObject {
    return this.#key(keyId, "token");
  }

  vault(tenantId: string): Vault {
    return this.#vaults.memo(tenantId);
  }

  #vaultOf(tenantId: string): Vault {
    const keyId = Buffer.from(this.currentId, "hex");
    const sealKey = this.#key(this.currentId, `seal ${tenantId}`);
    const hashKey = this.#key(this.currentId, `hash ${tenantId}`);
    const sealJson = (place: string, json: string): Buffer => {
      const nonce = nonces.next().value;
      const cipher = createCipheriv(CIPHER, sealKey, nonce);
      const text = cipher.setAAD(Buffer.from(place)).update(json);
      cipher.final();
      return Buffer.concat([keyId, nonce, cipher.getAuthTag(), text]);
    };
    return {
      sealJson,
      seal: (place, value) => sealJson(place, JSON.stringify(value)),
      open: (place, sealed) => {
        const key = this.#key(sealed.toString("hex", 0, ID_END), `seal ${tenantId}`);
        const nonce = sealed.subarray(ID_END, NONCE_END);
        const decipher = createDecipheriv(CIPHER, key, nonce, { authTagLength: TAG_END - NONCE_END });
        decipher.setAAD(Buffer.from(place)).setAuthTag(sealed.subarray(NONCE_END, TAG_END));
        const text = decipher.update(sealed.subarray(TAG_END));
        decipher.final();
        return JSON.parse(text.toString());
      },
      hash: (value) =>
        createHmac("sha256", hashKey)
          .update(JSON.stringify(value ?? null))
          .digest("hex"),
    };
  }

  #key(keyId: string, purpose: string): KeyObject {
    const name = `${keyId} ${purpose}`;
    const known = this.#keys.get(name);
    if (known) return known;
    const secret = this.#secrets.get(keyId);
    if (secret === undefined) throw new Error("This was made with a secret that CAMEL_SECRET no longer holds.");
    const key = createSecretKey(derive(secret, purpose));
    this.#keys.set(name, key);
    return key;
  }
}
