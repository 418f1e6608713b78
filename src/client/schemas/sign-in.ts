/** What the dashboard and the service say to each other to sign in through the provider. It is no part of the API. */

export interface SignInOffer {
  readonly provider: boolean;
}

export interface SignInBegun {
  /** Where to send the tab. */
  readonly url: string;
  /** For the tab to keep until it is back. */
  readonly verifier: string;
}

export interface SignedIn {
  readonly token: string;
  /** Ends the session at the provider, if it can do that. */
  readonly sign_out_url?: string;
}
