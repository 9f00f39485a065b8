/** Someone else has had a hand in a way into an account, and so may be the one who acts as it. */
export interface Keyholding {
  account: string;
  holder: string;
  how: "password-set" | "password-link" | "email-set" | "account-made" | "through-another-account";
  at: string;
}
