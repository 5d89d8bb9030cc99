# Each target is one call of the `ltmm` command, which runs whatever earlier stage is missing.
#
#   PROFILE  demo, cpu, gpu, paper, finetune or a YAML file; by default gpu if there is one, else cpu
#   DATA     folder of {train,dev,test,private_test}.json[.gz]; by default the official files, in data/
#   RUN      folder for the results; by default checkpoints/<profile>
#   DEVICES  processes on this machine, one per GPU
#   FOLD     with SET=split.method=kfold, the one fold to train
#   SET      more settings, as in SET="generator.epochs=3 countercomp.enabled=true"
#   REDO=1   move models whose settings changed to <run>/superseded/, and train them again
#   RETRAIN  a member to move there and train again, with what was built on it
#   STUDY, ONLY, OTHERS  for ablations: a YAML file, names of experiments, and converted files to predict
#   FILINGS, QUESTIONS   for finder, search and chooser: folders of filings, and question files

PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

quote = '$(subst ','\'',$(1))'
# Shells leave the ~ of DATA=~/finqa alone, and so would the quotes.
home = $(if $(filter ~/%,$(firstword $(1))),$(HOME)$(subst @~,,@$(1)),$(1))
option = $(if $(2),--$(1)=$(call quote,$(call home,$(2))))
OPTIONS = $(strip $(if $(DEVICES),hardware.devices=$(DEVICES)) $(if $(FOLD),split.fold=$(FOLD)) \
	$(foreach setting,$(SET),$(call quote,$(setting))) \
	$(if $(filter 1,$(REDO)),--redo) $(foreach member,$(RETRAIN),$(call option,retrain,$(member)))) \
	$(call option,profile,$(PROFILE)) $(call option,data,$(DATA)) $(call option,run,$(RUN))

.PHONY: demo adv-split train-all ensemble-submit ablations bundle finder search chooser notebooks test lint bench install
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

# Trains the model that ships in the package, and swaps it in once it is whole. The old one stays in build/.
bundle: override PROFILE = bundled
bundle: $(INSTALLED)
	$(BIN)/ltmm train $(OPTIONS)
	mkdir -p build && swap=$$(mktemp -d build/bundled.XXXXXX) && \
	$(BIN)/ltmm export $$swap/new --compact $(call option,model,$(or $(RUN),checkpoints/bundled)) && \
	mv ltmm/bundled $$swap/old && mv $$swap/new ltmm/bundled && echo "The old model is in $$swap/old"

# Each learns a file of `ask` and swaps it in. The old one stays in build/.
learn = mkdir -p build && swap=$$(mktemp -d build/$(1).XXXXXX) && \
	$(BIN)/python -m ltmm.answering.learn $(1) $$swap/new.json $(3) && \
	mv $(2) $$swap/old.json && mv $$swap/new.json $(2) && echo "The old $(1) is in $$swap/old.json"

finder: $(INSTALLED)
	$(call learn,finder,ltmm/answering/finder/finder.json,$(call quote,$(call home,$(FILINGS))))

CASES = $(foreach file,$(QUESTIONS),$(call option,questions+,$(file))) \
	$(foreach folder,$(FILINGS),$(call option,folders+,$(folder)))

search: $(INSTALLED)
	$(call learn,search,ltmm/answering/search/search.json,$(CASES))

chooser: $(INSTALLED)
	$(call learn,chooser,ltmm/answering/chooser.json,$(CASES) $(foreach file,$(UNSEEN),$(call option,unseen+,$(file))))

# Executes them into build/notebooks/, by default as the demo. OUTPUT=notebooks replaces the saved outputs instead.
notebooks: $(INSTALLED)
	$(BIN)/python notebooks/execute.py $(call quote,$(call home,$(or $(OUTPUT),build/notebooks))) \
		$(call option,profile,$(PROFILE)) $(call option,data,$(DATA)) $(call option,run,$(RUN))

# The models in the tests are too small for threads, so each core gets a process.
test: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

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
