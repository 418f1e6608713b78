import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { explain } from "../data/errors.ts";
import { onSubmit } from "../data/forms.ts";
import { Button, Field } from "../parts/controls.tsx";
import { useTitle } from "../parts/layout.tsx";
import { Notice } from "../parts/states.tsx";
import { Brand } from "./brand.tsx";
import { canLeaveProvider, goToProvider, hasProvider } from "./provider.ts";
import { tokenIn } from "./token.ts";

interface Props {
  readonly checking: boolean;
  readonly problem?: string;
  onToken(token: string): void;
  onProblem(problem: string): void;
  onSignOut(): void;
}

export function SignIn({ checking, problem, onToken, onProblem, onSignOut }: Props): VNode | null {
  useTitle("Sign in");
  const [way, setWay] = useState<"provider" | "token">();
  useLayoutEffect(() => {
    hasProvider().then(
      (has) => setWay(has ? "provider" : "token"),
      () => setWay("token"),
    );
  }, []);

  if (!way) return null;
  const notice = problem && <Notice tone="danger">{problem}</Notice>;
  if (way === "provider") {
    return (
      <main class="sign-in">
        <Brand />
        <div class="card card-body stack">
          <header>
            <h1>Sign in</h1>
            <p class="muted">You stay signed in for this tab only.</p>
          </header>
          {notice}
          <Button look="primary" onClick={() => goToProvider().catch((error) => onProblem(explain(error)))}>
            Sign in with your organisation
          </Button>
          {canLeaveProvider() && <Button onClick={onSignOut}>Sign out, to use another account</Button>}
          <Button onClick={() => setWay("token")}>Paste a token</Button>
        </div>
      </main>
    );
  }
  return (
    <main class="sign-in">
      <Brand />
      <form class="card card-body stack" onSubmit={onSubmit(({ token = "" }) => onToken(tokenIn(token)))}>
        <header>
          <h1>Sign in</h1>
          <p class="muted">Paste a token or a sign-in link. It is kept for this tab only.</p>
        </header>
        {notice}
        <Field label="Token">
          <input name="token" type="password" autocomplete="off" required />
        </Field>
        <Button type="submit" look="primary" busy={checking}>
          Sign in
        </Button>
      </form>
      <p class="muted small">
        No token? Whoever runs this service can make one:
        <code>camel token --tenant UUID --user ADDRESS --role ciso</code>
      </p>
    </main>
  );
}
