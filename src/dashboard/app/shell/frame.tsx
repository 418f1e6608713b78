import { Compass, LogOut } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import type { Role } from "../../../client/index.ts";
import { IconButton } from "../parts/controls.tsx";
import { Card, Page } from "../parts/layout.tsx";
import { Empty, Failure } from "../parts/states.tsx";
import { type Address, linkTo, useAddress } from "./address.ts";
import { Brand } from "./brand.tsx";
import { useScrolling } from "./scrolling.ts";
import { SECTIONS, type Section } from "./sections.ts";
import { useSession } from "./session.ts";
import { ThemeSwitch } from "./theme.tsx";

const ROLE_NAMES: Record<Role, string> = { ciso: "CISO", user: "User", researcher: "Researcher", genie: "Assistant" };

function Content({ section, address }: { section?: Section; address: Address }): VNode {
  const [fault, retry] = useErrorBoundary();
  if (fault) return <Failure error={fault} retry={retry} />;
  if (section && !address.id) return <section.page query={address.query} />;
  if (section?.detail && address.id) return <section.detail id={address.id} />;
  return (
    <Page title="Page not found">
      <Card>
        <Empty icon={Compass} title="There is no such page for your role">
          The link may be for another role, or mistyped. <a href={linkTo("")}>Go to your start page</a>.
        </Empty>
      </Card>
    </Page>
  );
}

export function Frame({ onSignOut }: { onSignOut(): void }): VNode {
  const { me } = useSession();
  const address = useAddress();
  const sections = SECTIONS.filter(({ roles }) => roles.some((role) => me.built_in_roles.includes(role)));
  const current = address.section ? sections.find(({ path }) => path === address.section) : sections[0];
  const page = `${current?.path}/${address.id}`;

  // A new page starts at its top, for the keyboard and a screen reader as well as the eye.
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    main.current?.focus({ preventScroll: true });
  }, [page]);
  useScrolling(address);

  return (
    <div class="frame">
      <header class="sidebar">
        <Brand />
        <nav aria-label="Sections">
          {sections.map((section) => (
            <a key={section.path} href={linkTo(section.path)} aria-current={section === current ? "page" : undefined}>
              <section.icon />
              {section.label}
            </a>
          ))}
        </nav>
        <dl class="posture">
          <dt>Policy</dt>
          <dd title={`Revision ${me.policy.revision}`}>{me.policy.name}</dd>
          <dt>Mode</dt>
          <dd>{me.mode}</dd>
        </dl>
        <div class="account">
          <p>
            <strong title={me.user.address}>{me.user.address}</strong>
            {me.built_in_roles.map((role) => ROLE_NAMES[role]).join(", ")}
          </p>
          <ThemeSwitch />
          <IconButton icon={LogOut} label="Sign out" onClick={onSignOut} />
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        <Content key={page} section={current} address={address} />
      </main>
    </div>
  );
}
