"""Cells that do once what every homework does, so that each fork finds it imported and cached."""

WARM_UP = (
    """
import numpy as np, pandas as pd, scipy.stats, matplotlib.pyplot as plt, seaborn as sns
import statsmodels.api as sm, statsmodels.formula.api as smf
import io, oddslab
from oddslab import *
pd.options.display.max_columns = 20  # What pandas chooses in Jupyter.
rows = "".join(f"{i % 3 % 2},{i % 7},{'ab'[i % 5 % 2]}\\n" for i in range(60))
data = pd.read_csv(io.StringIO("y,x,g\\n" + rows)).astype({"g": "category"})
data.describe()
""",
    "display(pd.crosstab(data.g, data.y), data.groupby('g', observed=True).y.agg(['mean', 'sum']))",
    """
logit = smf.logit("y ~ x * C(g, Treatment('b'))", data).fit(disp=False)
glm = smf.glm("y ~ np.log(x + 1) + g", data, family=sm.families.Binomial()).fit()
display(logit.summary(), glm.summary(), np.exp(logit.conf_int()), scipy.stats.chi2.sf(1, 1))
glm.get_prediction(data).summary_frame()
""",
    "oddslab.homework, oddslab.plot, [len(load(name)) for name in datasets().index]",
    "oddslab.odds_ratios(oddslab.fit('y ~ x + g', data))",
    """
figure, axes = plt.subplots()
sns.lineplot(data, x="x", y="y", hue="g", errorbar=None, ax=axes)
axes.errorbar([1, 2], [0, 1], xerr=0.5, fmt="o")
axes.set(xscale="log", title="Warm-up")
figure.tight_layout()
plt.show()
""",
)
