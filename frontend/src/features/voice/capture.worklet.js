// Runs on the audio thread. Averages every `step` samples into one, and posts them in frames of `size`.
registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    constructor({ processorOptions: { step, size } }) {
      super();
      Object.assign(this, { step, frame: new Float32Array(size), taken: 0 });
    }

    process([[samples = []]]) {
      for (const sample of samples) {
        this.frame[Math.floor(this.taken++ / this.step)] += sample / this.step;
        if (this.taken === this.frame.length * this.step) {
          this.port.postMessage(this.frame);
          this.frame.fill(0);
          this.taken = 0;
        }
      }
      return true;
    }
  },
);
