import { type ContactFilter, type ContactStore, contactMatcher, type StoredContact } from "./store.ts";

/** Contacts in memory. It never changes what it was given. */
export class MemoryContacts implements ContactStore {
  private readonly byEmail: Map<string, StoredContact>;

  constructor(contacts: readonly StoredContact[]) {
    this.byEmail = new Map(contacts.map((stored) => [stored.contact.email, stored]));
  }

  async findContacts(filter: ContactFilter): Promise<StoredContact[]> {
    const matches = contactMatcher(filter);
    const candidates = filter.email === undefined ? [...this.byEmail.values()] : [this.byEmail.get(filter.email)];
    return candidates.filter((stored): stored is StoredContact => stored !== undefined && matches(stored.contact));
  }

  async updateContact(email: string, change: (existing: StoredContact | undefined) => StoredContact): Promise<void> {
    this.byEmail.set(email, change(this.byEmail.get(email)));
  }
}
