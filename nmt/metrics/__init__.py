"""How close a translation is to its reference: TER, METEOR, BLEU and chrF."""
