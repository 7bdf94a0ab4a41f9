import { render } from "preact";

import { App } from "./App";
import { actOnce, closeDialogsOnLeaving, keepFocus, revealDetails } from "./manners";
import "./styles/theme.css";
import "./styles/frame.css";
import "./styles/controls.css";
import "./styles/figures.css";
import "./styles/odds.css";
import "./styles/editor.css";
import "./styles/programs.css";
import "./styles/games.css";
import "./styles/play.css";
import "./styles/docs.css";

actOnce();
closeDialogsOnLeaving();
keepFocus();
revealDetails();
render(<App />, document.body);
