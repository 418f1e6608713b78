import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { forgetDrafts } from "../assistant/drafts.ts";
import { explain } from "../data/errors.ts";
import { Frame } from "./frame.tsx";
import { isBackFromProvider, leaveProvider, tokenFromProvider } from "./provider.ts";
import { openSession, type Session, SessionContext } from "./session.ts";
import { SignIn } from "./sign-in.tsx";
import { forgetToken, savedToken, saveToken } from "./token.ts";

interface Standing {
  readonly session?: Session;
  /** Which token is being checked. One that the page found as it loaded is checked without showing the form. */
  readonly checking?: "found" | "pasted";
  readonly problem?: string;
}

export function App(): VNode | null {
  const [{ session, checking, problem }, setStanding] = useState<Standing>({ checking: "found" });

  function expire(): void {
    forgetToken();
    setStanding({ problem: "Your token has expired. Sign in again to go on." });
  }

  function signOut(): void {
    history.replaceState(null, "", "#/");
    forgetDrafts();
    forgetToken();
    setStanding({});
    leaveProvider();
  }

  async function signIn(pending: string | Promise<string>, checking: Standing["checking"] = "pasted"): Promise<void> {
    setStanding({ checking });
    try {
      const token = await pending;
      const session = await openSession(token, expire);
      saveToken(token);
      setStanding({ session });
    } catch (error) {
      setStanding({ problem: explain(error) });
    }
  }

  useLayoutEffect(() => {
    const token = isBackFromProvider() ? tokenFromProvider() : savedToken();
    if (token) void signIn(token, "found");
    else setStanding({});
  }, []);

  if (checking === "found") return null;
  if (!session) {
    return (
      <SignIn
        checking={checking === "pasted"}
        problem={problem}
        onToken={signIn}
        onProblem={(problem) => setStanding({ problem })}
        onSignOut={signOut}
      />
    );
  }
  return (
    <SessionContext.Provider value={session}>
      <Frame onSignOut={signOut} />
    </SessionContext.Provider>
  );
}
