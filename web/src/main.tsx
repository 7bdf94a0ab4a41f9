import { render } from "preact";

import { App } from "./App";
import "./styles/theme.css";
import "./styles/frame.css";
import "./styles/controls.css";
import "./styles/figures.css";
import "./styles/odds.css";
import "./styles/games.css";

render(<App />, document.body);
