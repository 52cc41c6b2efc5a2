// As the voice detector takes them.
export const RATE = 16_000;
export const FRAME_MS = 32;

export const energyOf = (frame: Float32Array) => frame.reduce((sum, sample) => sum + sample ** 2, 0);
