; RUN: irpad opt -passes=expand-large-integer,igc-verify<lax>
; RUN: irpad opt -igc-verfy
