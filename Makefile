# Each target is one call of the `ltmm` command, which runs whatever earlier stage is missing.
#
#   PROFILE  demo, cpu, gpu, paper or a YAML file; by default gpu if there is one, else cpu
#   DATA     folder of {train,dev,test,private_test}.json[.gz]; by default the official files, in data/
#   RUN      folder for the results; by default checkpoints/<profile>
#   DEVICES  processes on this machine, one per GPU
#   SET      more settings, as in SET="generator.epochs=3 countercomp.enabled=true"
#   REDO=1   move models whose settings changed to <run>/superseded/, and train them again
#   STUDY, ONLY, OTHERS  for ablations: a YAML file, names of experiments, and converted files to predict

PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

quote = '$(subst ','\'',$(1))'
# Shells leave the ~ of DATA=~/finqa alone, and so would the quotes.
home = $(if $(filter ~/%,$(firstword $(1))),$(HOME)$(subst @~,,@$(1)),$(1))
option = $(if $(2),--$(1)=$(call quote,$(call home,$(2))))
OPTIONS = $(strip $(if $(DEVICES),hardware.devices=$(DEVICES)) $(foreach setting,$(SET),$(call quote,$(setting))) \
	$(if $(filter 1,$(REDO)),--redo)) \
	$(call option,profile,$(PROFILE)) $(call option,data,$(DATA)) $(call option,run,$(RUN))

.PHONY: demo adv-split train-all ensemble-submit ablations bundle notebooks test lint bench install
.NOTPARALLEL:

demo: override PROFILE = demo
demo ensemble-submit: $(INSTALLED)
	$(BIN)/ltmm submit $(OPTIONS)

adv-split: $(INSTALLED)
	$(BIN)/ltmm split $(OPTIONS)

train-all: $(INSTALLED)
	$(BIN)/ltmm train $(OPTIONS)

ablations: $(INSTALLED)
	$(BIN)/ltmm ablations $(OPTIONS) $(call option,study,$(STUDY)) \
		$(if $(ONLY),--only $(ONLY)) $(if $(OTHERS),--others $(foreach file,$(OTHERS),$(call quote,$(file))))

# Trains the model that ships in the package, and replaces it once the new one is whole.
bundle: override PROFILE = bundled
bundle: $(INSTALLED)
	$(BIN)/ltmm train $(OPTIONS)
	rm -rf build/bundled
	$(BIN)/ltmm export build/bundled --compact $(call option,model,$(or $(RUN),checkpoints/bundled))
	rm -rf ltmm/bundled && mv build/bundled ltmm/bundled

# Executes them into build/notebooks/. OUTPUT=notebooks replaces the saved outputs instead.
notebooks: $(INSTALLED)
	$(BIN)/jupyter nbconvert --to notebook --execute --ExecutePreprocessor.record_timing=False \
		$(call option,output-dir,$(or $(OUTPUT),build/notebooks)) notebooks/*.ipynb

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(INSTALLED)
	$(BIN)/python benchmarks/speed.py $(call option,profile,$(PROFILE)) $(call option,data,$(DATA)) $(call option,run,$(RUN))

install: $(INSTALLED)

$(INSTALLED): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --requirement requirements.txt --editable .
	touch $@
