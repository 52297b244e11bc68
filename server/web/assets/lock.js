// The edit lock, which tells agents and other people that an entry is open here.
import { call } from "./api.js";
import { button, make, randomKey, toast } from "./dom.js";

// A lock lasts seven minutes, and a hidden tab's timers may run only once a minute.
const renewal = 60_000;

/**
 * holdLock keeps the lock while the page is in view or has unsaved text.
 * @param {{collection: string, id: string}} target
 * @param {HTMLElement} notices
 * @param {() => boolean} hasUnsavedText
 * @param {() => unknown} gained is called when the lock comes after someone else had it
 * @returns {() => unknown} a way to ask for it now
 */
export function holdLock(target, notices, hasUnsavedText, gained) {
  const token = randomKey();
  const holder = make("span");
  const takeOver = button("Take over", () => take(true).catch((error) => toast(error.message, true)));
  const notice = make("div", { className: "notice warn offer", role: "status" }, holder, takeOver);

  /** @param {boolean} takeover */
  async function take(takeover) {
    const lock = await call("content_lock", { ...target, token, takeover });
    if (lock.holder && !lock.heldByCaller) {
      holder.textContent = `${lock.holder.userName} is editing this entry. You cannot save until they leave.`;
      notices.prepend(notice);
    } else if (notice.isConnected) {
      notice.remove();
      await gained();
    }
  }

  // One that fails is tried again, and saving says what is wrong.
  const ask = () => take(false).catch(() => {});
  const renew = () => (!document.hidden || hasUnsavedText()) && ask();
  renew();
  setInterval(renew, renewal);
  document.addEventListener("visibilitychange", () => document.hidden || renew());

  // The person's other tabs share the lock, and take it on when this one lets go.
  const tabs = new BroadcastChannel(`lock ${target.id}`);
  tabs.onmessage = ask;
  addEventListener("pagehide", () => {
    call("content_unlock", { ...target, token }, { keepalive: true }).catch(() => {});
    tabs.postMessage("left");
  });
  return ask;
}
