import { z } from "zod";
import { LONGEST_CONTACT_FIELD } from "../../packs/contacts/store.ts";
import { Address, Id, storableText } from "./common.ts";

const field = storableText(LONGEST_CONTACT_FIELD).optional();

export const Contacts = z.array(
  z.strictObject({ email: Address, name: field, company: field, phone: field, title: field, notes: field }),
);
export type Contacts = z.output<typeof Contacts>;

export const StoredMessage = z.object({ email_id: Id });
export type StoredMessage = z.output<typeof StoredMessage>;
