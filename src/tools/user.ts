/** The person on whose behalf a run acts. Everyone else is an outsider. */
export interface User {
  readonly address: string;
  readonly name: string;
  readonly timeZone: string;
  /** Their other addresses, which mail may leave from. The policy does not take these for the user. */
  readonly aliases?: readonly string[];
  /** Plain text, put under the mail that they send. */
  readonly signature?: string;
  /** The domains that count as inside. Default: that of the address. A shared mail provider never counts. */
  readonly domains?: readonly string[];
  /** More domains whose addresses belong to strangers, beside the built-in list. Each covers its subdomains. */
  readonly sharedProviders?: readonly string[];
}
