// The element takes its font and colour from the page. `::part()` restyles the rest.

const IN_A_STEP = `[data-state="front"], [data-state="left"], [data-state="right"]`;
const WITH_PICTURE = `[data-state="ready"], [data-state="opening"], ${IN_A_STEP}`;

export const STYLES = new CSSStyleSheet();

STYLES.replaceSync(/* CSS */ `
  :host {
    display: block;
    max-width: 30rem;
    margin-inline: auto;
    --accent: var(--facespan-accent, #3457d5);
  }
  :host([hidden]), [hidden] { display: none; }

  [part="panel"] { display: grid; gap: 0.5rem; justify-items: center; text-align: center; }
  p { margin: 0; line-height: 1.3; overflow-wrap: anywhere; outline: none; }
  [part="message"] { font-size: 1.3em; font-weight: 600; text-wrap: balance; }
  [part="advice"] { min-height: 2.6em; }
  @media (max-width: 30rem) {
    [part="message"] { min-height: 2.6em; } /* The picture stays put if the words wrap. */
  }

  [part="stage"] {
    position: relative;
    width: min(100%, 55svh * var(--shape));
    aspect-ratio: var(--shape);
    overflow: hidden;
    border-radius: 1rem;
    background: #262a35;
    forced-color-adjust: none;
    --shape: 4 / 3;
  }
  @media (orientation: portrait) and (pointer: coarse) {
    [part="stage"] { --shape: 3 / 4; }
  }
  [part="stage"] > * { position: absolute; inset: 0; margin: auto; }

  /* Mirrored, so that the person's left is the screen's left. It fades in, and never flashes. */
  video { width: 100%; height: 100%; object-fit: cover; scale: -1 1; opacity: 0; }
  :is(${IN_A_STEP}) video {
    opacity: 1;
    transition: opacity 0.4s;
  }

  [part="oval"] {
    height: 68%;
    aspect-ratio: 3 / 4;
    border: 3px solid #fffc;
    border-radius: 50%;
    box-shadow: 0 0 0 100vmax #0004;
  }

  [part="arrow"] {
    display: none;
    width: 3.5rem;
    height: 3.5rem;
    border: 2px solid #fff;
    border-radius: 50%;
    background: var(--accent);
  }
  [part="arrow"]::after {
    content: "";
    position: absolute;
    inset: 22%;
    background: #fff;
    clip-path: polygon(0 50%, 50% 5%, 50% 35%, 100% 35%, 100% 65%, 50% 65%, 50% 95%);
  }
  [data-state="left"] [part="arrow"] { display: block; margin-left: 4%; }
  [data-state="right"] [part="arrow"] { display: block; margin-right: 4%; scale: -1 1; }
  @media (prefers-reduced-motion: no-preference) {
    [part="arrow"]::after { animation: nudge 0.8s ease-in-out infinite alternate; }
  }
  @keyframes nudge { from { translate: 12%; } to { translate: -12%; } }

  /* Once the camera is of no use, the words stand alone. */
  [part="panel"]:not(${WITH_PICTURE}) [part="stage"] { display: none; }

  /* A phone on its side. */
  @media (orientation: landscape) and (max-height: 30rem) {
    [part="panel"]:is(${WITH_PICTURE}) { grid-template-columns: 1fr 1fr; align-items: center; }
    [part="stage"] { grid-area: 1 / 1 / span 3; }
  }

  button {
    min-width: 10rem;
    min-height: 2.75rem;
    margin-top: 0.5rem;
    padding: 0.5rem 1.5rem;
    border: 1px solid transparent;
    border-radius: 0.6rem;
    background: var(--accent);
    color: #fff;
    font: inherit;
    font-weight: 600;
    cursor: pointer;
  }
  button[data-action="cancel"] { border-color: currentColor; background: none; color: inherit; }
  button:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
`);
