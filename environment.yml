# From the project's folder: conda env create -f environment.yml
name: oddslab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - beautifulsoup4>=4.12
  - filelock>=3.13
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.3.4
  - jupytext>=1.16
  - latex2mathml>=3.77
  - markdown-it-py>=3
  - matplotlib-base>=3.9
  - mdit-py-plugins>=0.4
  - msgspec>=0.19
  - nbgrader>=0.9.5
  - nh3>=0.2.18
  - numpy>=2
  - openpyxl>=3.1
  - pandas>=2.2.2
  - patsy>=1.0.1
  - psutil>=5.9
  - python-dateutil>=2.9
  - pyyaml>=6
  - rich>=13
  - scipy>=1.13
  - seaborn-base>=0.13
  - statsmodels>=0.14.4
  - typer>=0.16
  - wheel>=0.45
  - pip
  - pip:
      - .
