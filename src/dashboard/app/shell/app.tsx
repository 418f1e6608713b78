import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { forgetDrafts } from "../assistant/drafts.ts";
import { explain } from "../data/errors.ts";
import { Frame } from "./frame.tsx";
import { openSession, type Session, SessionContext } from "./session.ts";
import { SignIn } from "./sign-in.tsx";
import { forgetToken, savedToken, saveToken } from "./token.ts";

interface Standing {
  readonly session?: Session;
  /** Which token is being checked. A saved one is checked without showing the form. */
  readonly checking?: "saved" | "pasted";
  readonly problem?: string;
}

export function App(): VNode | null {
  const [{ session, checking, problem }, setStanding] = useState<Standing>(savedToken() ? { checking: "saved" } : {});

  function signOut(problem?: string): void {
    forgetToken();
    setStanding({ problem });
  }

  async function signIn(token: string, checking: Standing["checking"] = "pasted"): Promise<void> {
    setStanding({ checking });
    try {
      const session = await openSession(token, () => signOut("Your token has expired. Sign in again to go on."));
      saveToken(token);
      setStanding({ session });
    } catch (error) {
      setStanding({ problem: explain(error) });
    }
  }

  useLayoutEffect(() => {
    const token = savedToken();
    if (token) void signIn(token, "saved");
  }, []);

  if (checking === "saved") return null;
  if (!session) return <SignIn checking={checking === "pasted"} problem={problem} onToken={signIn} />;
  return (
    <SessionContext.Provider value={session}>
      <Frame
        onSignOut={() => {
          history.replaceState(null, "", "#/");
          forgetDrafts();
          signOut();
        }}
      />
    </SessionContext.Provider>
  );
}
