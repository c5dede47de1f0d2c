// The address that a link starts with: this page's, or that of a hosted copy which the user named.

const STORAGE_KEY = "gclens.base";

/** Whether others can reach this page's own address. */
export function isPublicPage() {
  const isLoopback = /^(localhost|.*\.localhost|127(\.\d+){3}|\[::1?\]|0\.0\.0\.0)$/.test(location.hostname);
  return isWeb(location.href) && !isLoopback;
}

/** @param {string} address */
export function isWeb(address) {
  return URL.canParse(address) && /^https?:\/\/\S+$/i.test(address);
}

/** The hosted copy that the user named, or nothing. Storage may be forbidden, or hold anything. */
export function hostedCopy() {
  try {
    const address = localStorage.getItem(STORAGE_KEY) ?? "";
    return isWeb(address) && !isPublicPage() ? address : "";
  } catch {
    return "";
  }
}

/** @param {string} address */
export function rememberHostedCopy(address) {
  try {
    if (address) localStorage.setItem(STORAGE_KEY, address);
    else localStorage.removeItem(STORAGE_KEY);
  } catch {
    // It then holds for this dialog alone.
  }
}

/** Empty for a file, whose path is private and of no use to others. */
export function ownAddress() {
  return isWeb(location.href) ? location.origin + location.pathname : "";
}

export function rememberedBase() {
  return hostedCopy() || ownAddress();
}
