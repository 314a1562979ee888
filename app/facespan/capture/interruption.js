/** Why a capture cannot go on. `reason` is the name of a text, and is passed to the host page. */
export class Interruption extends Error {
  constructor(reason, cause) {
    super(reason, { cause });
    this.reason = reason;
  }
}
