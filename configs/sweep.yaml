# A W&B sweep over the quickstart recipe, which needs an account:
#   wandb sweep configs/sweep.yaml && wandb agent ENTITY/PROJECT/SWEEP_ID
name: quickstart
program: lightning_calc
command: ["${env}", "${interpreter}", -m, "${program}", fit, --config, quickstart, "${args}"]
method: bayes
run_cap: 20
metric: {name: val/accuracy, goal: maximize}
parameters:
  model.optimization.lr: {distribution: log_uniform_values, min: 0.004, max: 0.05}
  model.optimization.weight_decay: {values: [0.0, 0.05, 0.1]}
  model.architecture.width: {values: [48, 64, 96]}
  trainer.max_steps: {value: 300} # at full length every run reaches about 100%
