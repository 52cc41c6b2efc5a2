const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;

export const isThisComputer = (url: string) => LOOPBACK.test(new URL(url).hostname);
