// The page's entry point.
import { render } from "preact";
import { HAS_GIVEN_PROGRAM } from "../site.js";
import { App } from "./app.js";
import { phraseOf, say, settleLanguage } from "./language.js";
import { optionsOf } from "./state/links.js";
import { Session } from "./state/session.js";
import { BUILT_IN, givenWorkspace, isLink, linkedWorkspace, type Workspace } from "./state/workspaces.js";
import "./style.css";

const root = document.getElementById("inspector")!;
let workspaces: readonly Workspace[] = BUILT_IN;
let isOpen = false;
const session: Session = new Session(() => isOpen && render(<App session={session} workspaces={workspaces} />, root));

async function follow(): Promise<void> {
  const fragment = location.hash.slice(1);
  const { language } = optionsOf(fragment);
  if (language) settleLanguage(language);
  if (isLink(fragment) && !workspaces.some((each) => each.fragment === fragment)) {
    await linkedWorkspace(fragment).then(
      (linked) => (workspaces = [...workspaces, linked]),
      (error: unknown) => session.complain(["badLink", say(phraseOf(error))]),
    );
  }
  await session.documents.open(workspaces.find((each) => each.fragment === fragment) ?? workspaces[0]);
}

settleLanguage();
if (document.body.hasAttribute(HAS_GIVEN_PROGRAM)) {
  await givenWorkspace().then(
    (given) => (workspaces = [given, ...workspaces]),
    (error: unknown) => session.complain(phraseOf(error)),
  );
}
addEventListener("hashchange", () => void follow());
await follow();
isOpen = true;
session.render();
