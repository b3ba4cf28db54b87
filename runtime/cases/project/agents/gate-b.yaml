extends: gate
variant: b
suffix: B.
